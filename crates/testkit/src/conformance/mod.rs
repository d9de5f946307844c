//! The suite that every store must pass. It is not public API.

#![allow(missing_docs, reason = "each case is named as a sentence")]
#![allow(clippy::unwrap_used, clippy::indexing_slicing, reason = "these are tests")]

pub mod bookkeeping;
pub mod builds;
pub mod log;
pub mod personal;
pub mod places;
pub mod queries;
pub mod sample;
pub mod search;
pub mod sharing;
pub mod tampering;

use turnlog_runtime::store::{Mode, Store, Stored};

/// A place that is empty at first, and whose world can be opened many times, as by many processes.
pub trait Site: Sync {
    fn open(&self, mode: Mode) -> Stored<Box<dyn Store>>;

    /// Runs a statement as another program would.
    fn run_sql(&self, sql: &str) -> Result<(), String>;
}

/// Makes a test of each case that needs only a store. The expression gives a reference to an empty one.
#[doc(hidden)]
#[macro_export]
macro_rules! store_tests {
    ($(#[$attribute:meta])? ($store:expr)) => {
        $crate::conformance_cases! { [$(#[$attribute])?] ($store)
            log::an_empty_log_has_nothing_to_give
            log::entries_come_back_as_they_were_written
            log::a_dropped_transaction_leaves_nothing
            log::a_position_a_version_or_a_key_cannot_be_used_twice
            log::pages_join_without_gap_or_overlap
            log::large_entries_make_short_pages
            log::threads_that_append_take_turns
            log::a_closed_store_says_so
            search::filters_find_what_a_scan_finds
            search::a_long_stream_is_searched_in_bounded_steps
            search::keys_find_their_entries
            search::events_are_chosen_by_kind_and_type
            search::streams_are_visited_from_their_versions
            search::streams_are_listed_by_their_bytes
            search::times_are_read_from_either_end
            bookkeeping::a_snapshot_replaces_the_one_before
            bookkeeping::versions_only_rise
            bookkeeping::consumers_are_kept_and_forgotten
            bookkeeping::rebuilt_indexes_serve_and_guard_the_log
            personal::values_are_found_by_their_entry_and_by_their_player
            personal::an_erasure_blanks_one_players_earlier_values
            builds::rows_are_written_with_their_checkpoint
            builds::a_promoted_build_replaces_the_live_one
            builds::a_new_build_begins_empty
            queries::conditions_find_what_a_scan_finds
            queries::text_is_ordered_by_its_bytes_and_null_comes_first
            queries::many_keys_find_their_rows
            queries::rows_are_paged_by_offset_or_by_key
            places::a_place_is_followed_by_the_rest_in_any_order
            places::counts_and_ranks_stay_true_while_rows_change
        }
    };
}

/// Makes a test of each case that needs a [`Site`]. The expression gives a reference to an empty one.
#[doc(hidden)]
#[macro_export]
macro_rules! site_tests {
    ($(#[$attribute:meta])? ($site:expr)) => {
        $crate::conformance_cases! { [$(#[$attribute])?] ($site)
            sharing::only_creating_makes_a_world
            sharing::a_world_opened_for_reading_refuses_writes
            sharing::many_first_opens_make_one_world
            sharing::a_writer_knows_the_end_of_the_log_whatever_came_before
            sharing::a_survey_is_lowered_again_whoever_has_raised_it
            sharing::a_reader_sees_one_moment_and_waits_for_nobody
            sharing::a_reader_never_sees_a_swap_by_halves
            tampering::the_log_refuses_every_change
            tampering::deleted_derived_data_comes_back
            tampering::a_missing_index_is_found_and_made_again
            tampering::a_stray_event_is_found
        }
    };
}

#[doc(hidden)]
#[macro_export]
macro_rules! conformance_cases {
    ($attributes:tt $subject:tt $($module:ident::$case:ident)*) => {
        $($crate::conformance_cases!(@one $attributes $subject $module $case);)*
    };
    (@one [$($attribute:tt)*] ($subject:expr) $module:ident $case:ident) => {
        #[test]
        $($attribute)*
        fn $case() {
            $crate::conformance::$module::$case($subject);
        }
    };
}
