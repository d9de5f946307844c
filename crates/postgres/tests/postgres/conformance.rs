//! The suite that every store must pass.

use crate::support::Schema;

turnlog_testkit::store_tests!(
    #[ignore = "needs PostgreSQL"]
    (&*Schema::new().store())
);
turnlog_testkit::site_tests!(
    #[ignore = "needs PostgreSQL"]
    (&Schema::new())
);
