//! The options that name keys. No message here repeats what may be a private key.

use std::{
    ffi::{OsStr, OsString},
    path::Path,
};

use clap::{Arg, Args, Command};
use turnlog::{SigningKey, TrustedKey, WorldBuilder};

use crate::failure::Failure;

/// The id of `--key`, which a program's own verb is not likely to have.
pub(crate) const KEY_OPTION: &str = "sealing_key";

const PRIVATE: &str = "PRIVATE+KEY+";

/// The option `--trust`, for verbs that check the log's seals before they sign. Other keys may have made those seals.
#[derive(Debug, Args)]
pub(crate) struct OtherKeys {
    /// Take the seals of this key as those of --key; repeat it for more
    #[arg(long, value_name = "PUBLIC_KEY[@POSITION:HASH]")]
    trust: Vec<TrustedKey>,
}

impl OtherKeys {
    pub(crate) fn add_to(&self, builder: WorldBuilder) -> WorldBuilder {
        self.trust.iter().cloned().fold(builder, WorldBuilder::trust)
    }
}

pub(crate) fn read(path: &OsStr) -> Result<SigningKey, Failure> {
    if path.to_string_lossy().contains(PRIVATE) {
        return Err(Failure::invalid("a private key was given in place of its file's path"));
    }
    let path = Path::new(path);
    SigningKey::read(path).map_err(|cause| Failure::invalid(format!("cannot read the key {}: {cause}", path.display())))
}

/// Call it before the arguments are parsed: clap's errors quote arguments, and would print the key.
pub(crate) fn refuse_private_keys(mut arguments: impl Iterator<Item = OsString>) -> Result<(), Failure> {
    if arguments.any(|argument| argument.to_string_lossy().contains(PRIVATE)) {
        let hint = "--key takes the key's file, and --trust the public key that `keygen` printed";
        return Err(Failure::invalid("a private key stands among the arguments").hint(hint));
    }
    Ok(())
}

/// If a program's own verb has a `--key` option, which may predate the global one, the global one becomes
/// `--sealing-key` for that verb.
pub(crate) fn yield_to_own_key_option(verb: Command, variable: &str) -> Command {
    fn has_key_option(verb: &Command) -> bool {
        let is_key = |option: &Arg| {
            option.get_long() == Some("key") || option.get_all_aliases().is_some_and(|all| all.contains(&"key"))
        };
        verb.get_arguments().any(is_key) || verb.get_subcommands().any(has_key_option)
    }
    if !has_key_option(&verb) {
        return verb;
    }
    let option =
        Arg::new(KEY_OPTION).long("sealing-key").value_name("FILE").help("The private key that seals each commit");
    verb.arg(
        option.global(true).env(variable.to_owned()).hide_env_values(true).value_parser(clap::value_parser!(OsString)),
    )
}
