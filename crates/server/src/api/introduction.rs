//! What a client asks first: who it is, and what this world holds.

use axum::http::Method;
use schemars::JsonSchema;
use serde::Serialize;
use turnlog::{Column, PlayerId, Role, Table, Timestamp, Viewer};

use super::{seats::SeatName, tables::tables_known_to};
use crate::{
    access::{Audience, Bearer, BearerKind, Clearance},
    http::{Call, Content, Reply, Route, json},
};

pub(super) fn routes() -> Vec<Route> {
    vec![
        Route::new(Method::GET, "/v1/me", Audience::AnyToken, me)
            .named("get_me", "What the token is, and the world's time")
            .gives(Content::json::<Me>()),
        Route::new(Method::GET, "/v1/catalog", Audience::ViewersAndStaff, catalog)
            .named("get_catalog", "The world's kinds of stream, commands and tables")
            .gives(Content::json::<Catalog>()),
    ]
}

/// The caller.
#[derive(Serialize, JsonSchema)]
struct Me {
    role: BearerKind,
    /// The seat, if it is a seat token.
    seat: Option<SeatName>,
    /// The player, if it is a player's token.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    player: Option<PlayerId>,
    /// The roles of a member of staff.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    roles: Vec<Role>,
    /// When the token expires, if it does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    expires: Option<Timestamp>,
    /// The key that this server signs receipts with, if it has one. That is the server's own word.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    public_key: Option<String>,
    /// The time by the clock that deadlines go by.
    time: Timestamp,
}

async fn me(call: Call) -> Reply {
    let bearer = &call.bearer;
    json(&Me {
        role: bearer.kind(),
        seat: bearer.seat().map(|seat| SeatName {
            stream: seat.stream().clone(),
            seat: seat.name().clone(),
            seconds: None,
        }),
        player: bearer.player().cloned(),
        roles: bearer.roles().to_vec(),
        expires: bearer.expires(),
        public_key: call.app.world.public_key().map(ToString::to_string),
        time: call.app.world.now().await?,
    })
}

/// What the world was opened with. Staff are told what their roles allow.
#[derive(Serialize, JsonSchema)]
struct Catalog {
    /// The kinds of stream.
    kinds: Vec<&'static str>,
    /// Those that have seats.
    seated_kinds: Vec<&'static str>,
    /// Those whose secrets the caller may ask for.
    secret_kinds: Vec<&'static str>,
    /// The commands' types.
    commands: Vec<&'static str>,
    /// The read models' tables.
    tables: Vec<TableShape>,
    /// Whether the caller may have a player forgotten.
    may_forget: bool,
}

/// A table of a read model.
#[derive(Serialize, JsonSchema)]
struct TableShape {
    name: &'static str,
    columns: Vec<ColumnShape>,
}

/// A column of a table.
#[derive(Serialize, JsonSchema)]
struct ColumnShape {
    name: &'static str,
    #[schemars(extend("enum" = ["text", "integer", "boolean", "json"]))]
    r#type: &'static str,
    /// Whether it is part of what tells rows apart.
    key: bool,
}

async fn catalog(call: Call) -> Reply {
    let (app, bearer, catalog) = (&call.app, &call.bearer, &call.app.catalog);
    let column =
        |column: &Column| ColumnShape { name: column.name(), r#type: column.type_name(), key: column.is_key() };
    let table = |table: Table| TableShape { name: table.name(), columns: table.columns().iter().map(column).collect() };
    let clearance = |kind: &str| Clearance::for_all(app, bearer, Some(kind));
    let kinds = || catalog.kinds().filter(|kind| clearance(kind).is_some());
    let (commands, tables): (Vec<_>, _) = match bearer.caller().filter(|caller| !caller.is_host()) {
        Some(staff) => {
            (catalog.commands_offered_to(staff.roles()).collect(), catalog.tables_granted_to(&staff).collect())
        }
        None => (catalog.commands().collect(), tables_known_to(catalog, bearer)),
    };
    json(&Catalog {
        kinds: kinds().collect(),
        seated_kinds: kinds()
            .filter(|kind| app.seating.has(kind) || catalog.matches().any(|known| known == *kind))
            .collect(),
        secret_kinds: kinds().filter(|kind| clearance(kind).is_some_and(|one| one.allows(&Viewer::Operator))).collect(),
        commands: commands.iter().map(|command| command.name()).collect(),
        tables: tables.into_iter().map(table).collect(),
        may_forget: *bearer == Bearer::Host || app.grants.may_forget(bearer.roles()),
    })
}
