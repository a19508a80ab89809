//! Tunes glibc's allocator for a process that lives for a millisecond or two.

const PAGE: usize = 4 << 10;
const HUGE_PAGE: usize = 2 << 20;
/// About what the default guards need. The kernel supplies it in one call, not a fault at a time.
const USUAL_BYTES: usize = 288 << 10;
/// How much of the heap is on small pages. A huge one costs as little as forty of those, but takes
/// milliseconds if a hypervisor has reclaimed it, so only a hook that has much to do takes the risk.
const SMALL_PAGED_BYTES: usize = 768 << 10;
/// Enough for a Python guard, or thirty in Rust.
const HUGE_PAGED_BYTES: usize = 2 * HUGE_PAGE;
/// Room for all of that, however it is aligned. Only the pages that are touched cost anything.
const HEAP_BYTES: libc::c_int = 8 << 20;
/// More than a new heap has free, so that it must grow.
const FILLER_BYTES: usize = 256 << 10;

/// Lays the heap out as small pages, and then a few huge ones.
pub(crate) fn prepare() {
    // SAFETY: no other thread runs yet, the advice changes no contents, and no allocation is read.
    // Each call may fail, which costs nothing but the time that it would have saved.
    unsafe {
        libc::mallopt(libc::M_ARENA_MAX, 1);
        libc::mallopt(libc::M_MMAP_THRESHOLD, HEAP_BYTES);
        libc::mallopt(libc::M_TRIM_THRESHOLD, 2 * HEAP_BYTES);
        libc::mallopt(libc::M_TOP_PAD, HEAP_BYTES);
        let filler = libc::malloc(FILLER_BYTES);
        let free = filler.addr() + FILLER_BYTES + PAGE;
        let huge = (free + SMALL_PAGED_BYTES).next_multiple_of(HUGE_PAGE);
        let (small, end) = (huge - SMALL_PAGED_BYTES, libc::sbrk(0).addr());
        if filler.is_null() || end < huge + HUGE_PAGED_BYTES {
            return;
        }
        libc::madvise(
            filler.with_addr(huge),
            HUGE_PAGED_BYTES,
            libc::MADV_HUGEPAGE,
        );
        libc::madvise(
            filler.with_addr(small),
            USUAL_BYTES,
            libc::MADV_POPULATE_WRITE,
        );
        // Never touched or freed, it takes up the room before the small pages.
        std::hint::black_box(libc::realloc(filler, small - filler.addr()));
    }
}
