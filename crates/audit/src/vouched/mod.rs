//! The checks against what is kept outside the database: keys, heads and receipts.

mod heads;
mod receipts;
mod seals;

pub(crate) use heads::HeadCheck;
pub(crate) use receipts::ReceiptCheck;
pub(crate) use seals::{check_for, check_seals_of, judge_seals};
