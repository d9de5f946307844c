use serde::{Deserialize, Serialize};
use turnlog::{Column, Order, Plan, Projection, ProjectionError, Row, Table};

use crate::lot::{Lot, LotEvent};

#[derive(Debug, PartialEq, Serialize, Deserialize)]
pub struct Sale {
    pub lot: String,
    pub bids: u32,
    pub coins: u32,
    pub sold: bool,
}

impl Row for Sale {
    const TABLE: Table = Table::new(
        "sales",
        &[Column::text("lot").key(), Column::integer("bids"), Column::integer("coins"), Column::boolean("sold")],
    )
    .indexed_by(&[&[Order::descending("coins"), Order::ascending("bids")]]);
}

pub struct Sales;

impl Projection for Sales {
    const NAME: &'static str = "sales";
    const VERSION: u32 = 1;

    fn plan(plan: &mut Plan) {
        plan.table::<Sale>().on::<Lot>(|event, recorded, rows| {
            let lot = recorded.stream().id();
            match event {
                LotEvent::Offered { .. } => rows.put(&Sale { lot: lot.to_owned(), bids: 0, coins: 0, sold: false }),
                LotEvent::BidSealed { coins, .. } if coins.expose().is_some() => Err(ProjectionError::new("a leak")),
                LotEvent::BidSealed { .. } => rows.update::<Sale>(lot, |sale| sale.bids += 1),
                LotEvent::Sold { coins, .. } => {
                    let sale = rows.get::<Sale>(lot)?.ok_or_else(|| ProjectionError::new("no such lot"))?;
                    rows.put(&Sale { coins: *coins, sold: true, ..sale })
                }
            }
        });
    }
}
