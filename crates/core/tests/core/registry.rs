//! Mistakes in what is registered are found before they can reach a log.

use serde::{Deserialize, Serialize};
use turnlog_core::{
    Changes, Column, Command, Context, LoadError, Loader, Order, Plan, Projection, Query, Registrar, Row, RuleSet,
    Table,
};
use turnlog_runtime::Select;

use crate::{
    assert_fails,
    cards::{Cards, Hand, Never, registry},
};

/// Checks the toy game beside a rule set whose one command has this type and field.
macro_rules! with_command {
    ($type:literal, $field:ident, version $version:literal) => {{
        #[derive(Serialize, Deserialize)]
        struct Other {
            $field: u8,
        }
        impl RuleSet for Other {
            const NAME: &'static str = "other";
            const VERSION: u32 = $version;
            type Refusal = Never;
            fn register(rules: &mut Registrar<Self>) {
                rules.command::<Self>();
            }
        }
        impl Command for Other {
            const TYPE: &'static str = $type;
            type Rules = Self;
            type Scene = ();
            fn load(&self, _: &Loader<'_>) -> Result<(), LoadError> {
                Ok(())
            }
            fn decide(&self, (): &(), _: &Context) -> Result<Changes, Never> {
                Ok(Changes::none())
            }
        }
        let mut registry = registry();
        registry.add_rules::<Other>();
        registry.check()
    }};
}

/// Checks the toy game with a projection of this name, which reads this event into this table of rows with an `id`.
macro_rules! with_projection {
    ($name:literal, $event:literal, $table:expr) => {{
        #[derive(Serialize, Deserialize)]
        struct Model {
            id: u8,
        }
        impl Row for Model {
            const TABLE: Table = $table;
        }
        impl Projection for Model {
            const NAME: &'static str = $name;
            const VERSION: u32 = 1;
            fn plan(plan: &mut Plan) {
                plan.table::<Self>().on_only::<Hand>(&[$event], |_, _, _| Ok(()));
            }
        }
        let mut registry = registry();
        registry.add_projection::<Model>();
        registry.check()
    }};
}

const SOUND: Table = Table::new("hands", &[Column::integer("id").key()]);

#[test]
fn sound_rules_and_projections_pass() {
    assert_eq!(with_command!("dice.roll", sides, version 1), Ok(()));
    assert_eq!(with_projection!("hands", "dealt", SOUND), Ok(()));
}

#[test]
fn a_rule_set_is_registered_once() {
    let mut registry = registry();
    registry.add_rules::<Cards>();
    assert_fails(registry.check(), "the rule set `cards` is registered twice");
}

#[test]
fn a_command_needs_a_type_of_its_own_and_fields_of_its_own() {
    assert_fails(with_command!("cards.deal", sides, version 1), "the command `cards.deal` is registered twice");
    assert_fails(with_command!("cards.cut", sides, version 1), "both have commands that begin with `cards.`");
    assert_fails(with_command!("Roll", sides, version 1), "needs a type of two parts");
    assert_fails(with_command!("dice.roll", actor, version 1), "cannot have a field `actor`");
    assert_fails(with_command!("dice.roll", sides, version 0), "count from 1");
}

#[test]
fn a_projection_needs_a_free_name_and_events_that_exist() {
    assert_fails(with_projection!("snapshots", "dealt", SOUND), "cannot be called `snapshots`");
    assert_fails(with_projection!("My hands", "dealt", SOUND), "needs a name of up to 32");
    assert_fails(with_projection!("hands", "delt", SOUND), "reads the event `hand.delt`, which is not registered");
}

#[test]
fn a_table_must_be_fit_for_sql_and_match_its_row() {
    assert_fails(
        with_projection!("hands", "dealt", Table::new("a\"b", SOUND.columns)),
        "the table `a\"b` needs a name",
    );
    assert_fails(with_projection!("hands", "dealt", Table::new("t", &[Column::integer("id")])), "no key column");
    assert_fails(with_projection!("hands", "dealt", Table::new("t", &[Column::text("di").key()])), "but its row");
    assert_fails(with_projection!("hands", "dealt", SOUND.indexed_by(&[&[Order::ascending("x")]])), "no column `x`");
}

impl Row for Hand {
    const TABLE: Table = SOUND;
}

#[test]
fn a_query_must_fit_its_table() {
    assert_fails(Select::of(Query::<Hand>::all().ascending("di")), "no column `di`; did you mean `id`?");
    assert_fails(Select::of(Query::<Hand>::all().equal("id", "x")), "does not fit the Integer column `id`");
}
