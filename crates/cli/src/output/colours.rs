//! Whether to print colours, by the conventions of no-color.org and bixense.com/clicolors.

use std::env;

use console::Term;

/// `console` would let `CLICOLOR_FORCE` win over `NO_COLOR`, and count either when it is empty.
pub(crate) fn choose_colours() {
    console::set_colors_enabled(are_wanted_on(&Term::stdout()));
    console::set_colors_enabled_stderr(are_wanted_on(&Term::stderr()));
}

fn are_wanted_on(stream: &Term) -> bool {
    let variable = |name| env::var_os(name).filter(|value| !value.is_empty());
    if variable("NO_COLOR").is_some() {
        return false;
    }
    if variable("CLICOLOR_FORCE").is_some_and(|value| value != "0") {
        return true;
    }
    if variable("CLICOLOR").is_some_and(|value| value == "0") {
        return false;
    }
    if cfg!(unix) {
        stream.is_term() && variable("TERM").is_some_and(|terminal| terminal != "dumb")
    } else {
        stream.features().colors_supported()
    }
}
