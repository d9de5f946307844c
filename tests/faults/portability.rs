//! What one store cannot hold, neither takes.

use serde::{Deserialize, Serialize};
use turnlog::{Column, Error, Plan, Projection, Query, Row, Table, World, WorldBuilder};
use turnlog_tests::{Site, assert_sound};

use crate::support::{Test, ann_and_bob};

on_both_stores!(a_column_with_the_name_of_a_system_column_is_refused_on_opening);

#[derive(Serialize, Deserialize)]
struct Bounds {
    id: String,
    xmin: i64,
}

impl Row for Bounds {
    const TABLE: Table = Table::new("bounds", &[Column::text("id").key(), Column::integer("xmin")]);
}

struct Map<const VERSION: u32>;

impl<const VERSION: u32> Projection for Map<VERSION> {
    const NAME: &'static str = "map";
    const VERSION: u32 = VERSION;

    fn plan(plan: &mut Plan) {
        plan.table::<Bounds>();
    }
}

fn with_map<const VERSION: u32>() -> WorldBuilder {
    Site::builder().projection::<Map<VERSION>>()
}

#[track_caller]
fn assert_refused(opened: Result<World, Error>) {
    assert!(matches!(&opened, Err(Error::Defect(cause)) if cause.contains("column `xmin`")), "{opened:?}");
}

async fn a_column_with_the_name_of_a_system_column_is_refused_on_opening(site: &Site) -> Test {
    assert_refused(with_map::<1>().open(site.location()).await);
    ann_and_bob(site, Site::builder()).await;
    assert_refused(with_map::<1>().open(site.location()).await);
    Ok(())
}

#[tokio::test]
async fn a_file_that_has_such_a_column_keeps_it_until_the_read_models_next_version() -> Test {
    let (site, copy) = (Site::file(), Site::file());
    ann_and_bob(&site, Site::builder()).await.0.close().await?;
    site.run_sql(
        "CREATE TABLE view_bounds (id TEXT, xmin INTEGER, PRIMARY KEY (id));
         INSERT INTO projections (name, live, build, version, position, tables, unknown)
         VALUES ('map', 1, 1, 1, 0, 'bounds', '[]')",
    )?;
    let world = site.open_with(with_map::<1>()).await;
    world.rebuild_all().await?;
    assert!(world.query(Query::<Bounds>::all()).await?.is_empty());
    world.backup(copy.path()).await?;
    assert_sound(&copy.open_with(with_map::<1>()).await).await;
    assert_refused(with_map::<2>().open(site.path()).await);
    Ok(())
}
