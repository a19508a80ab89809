//! Keys typed while nothing was asked. They answer nothing: they are the draft of the next prompt.

const CTRL_C: u8 = 0x03;
const CTRL_U: u8 = 0x15;
const BACKSPACES: [u8; 2] = [0x08, 0x7f];

#[derive(Default)]
pub struct TypedAhead(Vec<u8>);

impl TypedAhead {
    /// Returns whether Ctrl-C was among the keys.
    pub fn add(&mut self, keys: &[u8]) -> bool {
        self.0.extend(keys.iter().filter(|key| **key != CTRL_C));
        keys.contains(&CTRL_C)
    }

    /// The text that the keys spell, without arrows and the marks around a paste.
    pub fn draft(&self) -> String {
        let line = self
            .0
            .rsplit(|key| *key == CTRL_U)
            .next()
            .unwrap_or_default();
        let mut draft = String::new();
        for (index, run) in line.split(|key| BACKSPACES.contains(key)).enumerate() {
            if index > 0 {
                draft.pop();
            }
            let run = String::from_utf8_lossy(run).replace('\r', "\n");
            let text = anstream::adapter::strip_str(&run).flat_map(str::chars);
            draft.extend(text.filter(|c| !c.is_control() || matches!(c, '\n' | '\t')));
        }
        draft.trim_matches('\n').to_owned()
    }
}
