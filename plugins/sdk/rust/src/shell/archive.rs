//! What `tar`, `zip` and their kin put into an archive.

use super::args::Args;
use super::{Command, Word, under};

/// The making of an archive.
#[derive(Debug)]
pub struct Packing<'a> {
    /// Each file or folder that goes in, as seen from the working directory, and its word.
    pub members: Vec<(String, &'a Word)>,
    /// Globs of what is left out.
    pub excluded: Vec<&'a str>,
    /// Whether it all goes to standard output.
    pub to_output: bool,
    /// Whether the members are deleted afterwards.
    pub removes: bool,
}

impl Command {
    /// What it packs, if it makes an archive or prints from one.
    pub fn packing(&self) -> Option<Packing<'_>> {
        match self.program.as_str() {
            "tar" | "bsdtar" | "gtar" => tar(self.args()),
            "zip" => zip(self.args()),
            "7z" | "7za" | "7zz" | "rar" => with_verb(self.args()),
            _ => None,
        }
    }
}

fn tar(words: &[Word]) -> Option<Packing<'_>> {
    let valued = "-f --file -C --directory --exclude -X --exclude-from";
    let args = Args::parse(words, valued);
    // In the old style, the first word is the options' letters, and their values follow it.
    let letters = Some(words.first()?.text.as_str()).filter(|text| !text.starts_with('-'));
    let has =
        |signs: &[char], options| letters.is_some_and(|it| it.contains(signs)) || args.has(options);
    let prints = has(&['O'], "-O --to-stdout");
    if !prints && !has(&['c', 'r', 'u'], "-c --create -r --append -u --update") {
        return None;
    }
    let has_file = has(&['f'], "");
    let archive = match has_file {
        true => args.operand(1),
        false => args.value("-f --file").unwrap_or("-"),
    };
    let skipped = usize::from(letters.is_some()) + usize::from(has_file);
    Some(Packing {
        members: members(args.operands.get(skipped..)?, args.value("-C --directory")),
        excluded: Vec::from_iter(args.named("--exclude").filter_map(|flag| flag.value)),
        to_output: prints || archive == "-",
        removes: args.has("--remove-files"),
    })
}

fn zip(words: &[Word]) -> Option<Packing<'_>> {
    let excludes = |word: &Word| word.text.starts_with("-x") || word.text == "--exclude";
    let (kept, rest) = words.split_at(words.iter().position(excludes).unwrap_or(words.len()));
    // The list of exclusions ends at the next option.
    let rest = rest.get(1..).unwrap_or_default();
    let is_option = |word: &Word| word.text.starts_with('-') && !excludes(word);
    let (excluded, after) = rest.split_at(rest.iter().position(is_option).unwrap_or(rest.len()));
    let [args, after] = [kept, after].map(|words| Args::parse(words, "-P --password -b -n -t"));
    if args.has("-d --delete") {
        return None;
    }
    let operands = [&args.operands[..], &after.operands[..]].concat();
    Some(Packing {
        members: members(operands.get(1..)?, None),
        excluded: Vec::from_iter(excluded.iter().map(|word| word.text.as_str())),
        to_output: operands[0].text == "-",
        removes: args.has("-m --move") || after.has("-m --move"),
    })
}

fn with_verb(words: &[Word]) -> Option<Packing<'_>> {
    let args = Args::parse_whole(words, "");
    if !matches!(args.operand(0), "a" | "u" | "m") {
        return None;
    }
    let excluded = args.flags.iter().filter_map(|flag| {
        let glob = flag.name.strip_prefix('x')?;
        Some(glob.split_once('!').map_or(glob, |(_, glob)| glob))
    });
    Some(Packing {
        members: members(args.operands.get(2..)?, None),
        excluded: excluded.collect(),
        to_output: args.has("-so"),
        removes: args.operand(0) == "m" || args.has("-sdel -df"),
    })
}

fn members<'a>(words: &[&'a Word], folder: Option<&str>) -> Vec<(String, &'a Word)> {
    let member = |word: &&'a Word| (under(folder, &word.text), *word);
    words.iter().map(member).collect()
}
