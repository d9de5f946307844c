//! The checks against what is kept outside the database: keys, and heads.

mod heads;
mod seals;

pub(crate) use heads::HeadCheck;
pub(crate) use seals::{check_for, check_seals_of, judge_seals};
