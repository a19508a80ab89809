//! Counts through the combinations of the choices that an expansion meets, like an odometer.

use crate::limits;

#[derive(Default)]
pub(crate) struct Choices {
    /// The option taken at each choice so far, and how many there were.
    taken: Vec<(usize, usize)>,
    at: usize,
    /// The entry of `taken` that the choices made in step share.
    in_step: Option<usize>,
}

impl Choices {
    /// Which of `count` options the current combination takes.
    pub fn pick(&mut self, count: usize) -> usize {
        if count <= 1 {
            return 0;
        }
        if self.at == self.taken.len() {
            self.taken.push((0, count));
        }
        self.at += 1;
        self.taken[self.at - 1].0.min(count - 1)
    }

    /// Like [`Self::pick`], but once there are many combinations, these choices move in step: each
    /// option is still taken, though not with each option of the others.
    pub fn pick_in_step(&mut self, count: usize) -> usize {
        if count <= 1 {
            return 0;
        }
        if let Some(shared) = self.in_step {
            let (taken, most) = &mut self.taken[shared];
            *most = count.max(*most);
            return (*taken).min(count - 1);
        }
        let earlier = self.taken[..self.at].iter().map(|&(_, count)| count);
        if earlier.fold(1, usize::saturating_mul) >= limits::COMBINATIONS {
            self.in_step = Some(self.at);
        }
        self.pick(count)
    }

    /// Moves to the next combination, if there is one.
    pub fn advance(&mut self) -> bool {
        (self.at, self.in_step) = (0, None);
        while let Some((taken, count)) = self.taken.pop() {
            if taken + 1 < count {
                self.taken.push((taken + 1, count));
                return true;
            }
        }
        false
    }
}
