//! Just enough of a command line's options to find its operands.

/// Whether `name` is among the space-separated `names`.
pub(crate) fn lists(names: &str, name: &str) -> bool {
    !name.is_empty() && names.split(' ').any(|listed| listed == name)
}

/// The options found on a command line, in order. A flag's value is empty.
#[derive(Default)]
pub(crate) struct Options<'a> {
    found: Vec<(String, &'a str)>,
    /// Whether `--` was seen.
    pub is_ended: bool,
}

impl<'a> Options<'a> {
    /// Reads options up to the first operand, and returns the words from there on.
    pub fn read(&mut self, args: &'a [String], takes_value: &dyn Fn(&str) -> bool) -> &'a [String] {
        let mut args = args.iter();
        while let Some(arg) = args.as_slice().first()
            && !self.is_ended
            && arg.starts_with('-')
            && arg != "-"
        {
            args.next();
            let mut next = || args.next().map_or("", String::as_str);
            if arg == "--" {
                self.is_ended = true;
            } else if arg.starts_with("--") {
                let (name, value) = match arg.split_once('=') {
                    Some(both) => both,
                    None => (arg.as_str(), if takes_value(arg) { next() } else { "" }),
                };
                self.found.push((name.to_owned(), value));
            } else {
                for (at, letter) in arg.char_indices().skip(1) {
                    let name = format!("-{letter}");
                    if takes_value(&name) {
                        let attached = &arg[at + letter.len_utf8()..];
                        let value = if attached.is_empty() {
                            next()
                        } else {
                            attached
                        };
                        self.found
                            .push((name, value.strip_prefix('=').unwrap_or(value)));
                        break;
                    }
                    self.found.push((name, ""));
                }
            }
        }
        args.as_slice()
    }

    /// The options before the first operand. Those among `valued` take a value.
    pub fn leading(args: &'a [String], valued: &str) -> (Self, &'a [String]) {
        let mut options = Self::default();
        let rest = options.read(args, &|name| lists(valued, name));
        (options, rest)
    }

    /// The options wherever they stand, and the operands.
    pub fn anywhere(mut args: &'a [String], valued: &str) -> (Self, Vec<&'a str>) {
        let (mut options, mut operands) = (Self::default(), Vec::new());
        while let [operand, rest @ ..] = options.read(args, &|name| lists(valued, name)) {
            operands.push(operand.as_str());
            args = rest;
        }
        (options, operands)
    }

    pub fn add_flag(&mut self, name: &str) {
        self.found.push((name.to_owned(), ""));
    }

    /// The values of the options among `names`.
    pub fn values(&self, names: &str) -> impl Iterator<Item = &'a str> {
        self.found
            .iter()
            .filter(|(name, _)| lists(names, name))
            .map(|&(_, value)| value)
    }

    pub fn value(&self, names: &str) -> Option<&'a str> {
        self.values(names).last()
    }

    pub fn has(&self, names: &str) -> bool {
        self.values(names).next().is_some()
    }
}
