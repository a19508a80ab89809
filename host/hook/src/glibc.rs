//! Tunes glibc's allocator for a process that lives for a millisecond or two.

/// About what loading the default guards allocates.
const HEAP_BYTES: usize = 448 << 10;

/// Has the kernel supply the heap in one call, where it would otherwise take a fault for each page.
pub fn prepare_heap() {
    // SAFETY: no other thread runs yet, and the advice covers only pages of a live allocation.
    // Each call may fail, which costs nothing but the time that it would have saved.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, 4 << 20);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 8 << 20);
        let block = libc::memalign(4096, HEAP_BYTES);
        if !block.is_null() {
            libc::madvise(block, HEAP_BYTES, libc::MADV_POPULATE_WRITE);
            libc::free(block);
        }
    }
}
