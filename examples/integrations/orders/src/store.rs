//! Orders in a SQLite file. Times are milliseconds since 1970.
//!
//! If the process dies before a transaction commits, the row stays as it was, and the step happens
//! again later. Its actions then run again too. So they only write to the table `outbox`, in that same
//! transaction. An action that called the bank itself would charge the card twice.

use crate::shop::{Order, OrderEvent, Shop};
use rusqlite::{Connection, Transaction, TransactionBehavior, params};
use statechart_runtime::Outcome;
use std::path::Path;
use std::time::Duration;

pub type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

const SCHEMA: &str = "
    CREATE TABLE IF NOT EXISTS orders (id INTEGER PRIMARY KEY, snapshot TEXT NOT NULL, saved_at INTEGER NOT NULL, due_at INTEGER);
    CREATE INDEX IF NOT EXISTS due_orders ON orders (due_at);
    CREATE TABLE IF NOT EXISTS outbox (id INTEGER PRIMARY KEY AUTOINCREMENT, order_id INTEGER NOT NULL, message TEXT NOT NULL);";

pub struct Store(pub Connection);

impl Store {
    pub fn open(file: &Path) -> Result<Self> {
        let connection = Connection::open(file)?;
        connection.execute_batch(SCHEMA)?;
        Ok(Self(connection))
    }

    /// Gives the new order's id.
    pub fn place(&mut self, count: u32, now: i64) -> Result<i64> {
        let (mut shop, transaction) = (Shop::default(), self.0.transaction()?);
        let order = Order::start(count, &mut shop)?;
        transaction.execute(
            "INSERT INTO orders (snapshot, saved_at) VALUES ('', ?1)",
            [now],
        )?;
        let id = transaction.last_insert_rowid();
        commit(transaction, id, &order, shop, now)?;
        Ok(id)
    }

    /// Loads the order, gives it the time since it was saved and then any event, and stores it.
    pub fn request(&mut self, id: i64, event: Option<OrderEvent>, now: i64) -> Result<Order> {
        // It takes the lock first, so that two processes never step one order at once.
        let transaction = self
            .0
            .transaction_with_behavior(TransactionBehavior::Immediate)?;
        let (snapshot, saved_at): (String, i64) = transaction.query_row(
            "SELECT snapshot, saved_at FROM orders WHERE id = ?1",
            [id],
            |row| row.try_into(),
        )?;
        let (mut order, mut shop): (Order, _) = (serde_json::from_str(&snapshot)?, Shop::default());

        // A clock that was set back gives no time, and gives none twice.
        let now = now.max(saved_at);
        let passed = order.advance(Duration::from_millis(now.abs_diff(saved_at)), &mut shop);
        let sent = event.map_or(Ok(Outcome::Ignored), |event| order.send(event, &mut shop));

        // A failed action leaves the machine in a legal state, which is stored like any other.
        commit(transaction, id, &order, shop, now)?;
        passed.and(sent)?;
        Ok(order)
    }

    /// Wakes each order that is due. Gives when the next one will be.
    pub fn wake(&mut self, now: i64) -> Result<Option<i64>> {
        let due: Vec<i64> = (self
            .0
            .prepare("SELECT id FROM orders WHERE due_at <= ?1 ORDER BY due_at")?)
        .query_map([now], |row| row.get(0))?
        .collect::<rusqlite::Result<_>>()?;
        for id in due {
            self.request(id, None, now)?;
        }
        Ok(self
            .0
            .query_row("SELECT min(due_at) FROM orders", [], |row| row.get(0))?)
    }

    /// A message is removed only once it is sent, so after a crash it may be sent again.
    /// Its id lets the receiver tell.
    pub fn deliver(&mut self, mut send: impl FnMut(i64, i64, &str)) -> Result<()> {
        let waiting: Vec<(i64, i64, String)> = (self
            .0
            .prepare("SELECT id, order_id, message FROM outbox ORDER BY id")?)
        .query_map([], |row| row.try_into())?
        .collect::<rusqlite::Result<_>>()?;
        for (id, order, message) in waiting {
            send(id, order, &message);
            self.0.execute("DELETE FROM outbox WHERE id = ?1", [id])?;
        }
        Ok(())
    }
}

fn commit(transaction: Transaction, id: i64, order: &Order, shop: Shop, now: i64) -> Result<()> {
    let left = order
        .next_deadline()
        .map(|left| i64::try_from(left.as_nanos().div_ceil(1_000_000)))
        .transpose()?;
    transaction.execute(
        "UPDATE orders SET snapshot = ?2, saved_at = ?3, due_at = ?3 + ?4 WHERE id = ?1",
        params![id, serde_json::to_string(order)?, now, left],
    )?;
    for message in shop.messages {
        transaction.execute(
            "INSERT INTO outbox (order_id, message) VALUES (?1, ?2)",
            params![id, message],
        )?;
    }
    Ok(transaction.commit()?)
}
