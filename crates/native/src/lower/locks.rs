//! Locking. Hot code takes and leaves a free lock itself; all else is the runtime's.

use std::mem::offset_of;

use cortado_abi::{LOCK_OFFSET, ThreadHeader, symbol};
use cortado_ir::low::{Base, Location, Low, Order, Scalar};
use cortado_ir::{Block, Condition, Heat, Value};
use cortado_model::Kind;

use super::{Lowering, in_object};

/// Of finding an object locked already.
const TAKEN_ODDS: f32 = 0.05;

const fn lock_word(order: Order) -> Location {
    in_object(Scalar::Int, order, LOCK_OFFSET)
}

impl Lowering<'_, '_> {
    fn thread_field(&mut self, words: usize) -> Value {
        let offset = words as u32 * self.cx.platform.target.word_size();
        self.access(Location { base: Base::Thread, ..in_object(Scalar::Int, Order::Plain, offset) }, &[])
    }

    /// `quickly` gets the blocks for being done, and for calling the runtime after all.
    fn with_runtime(
        &mut self,
        symbol: &str,
        object: Value,
        quickly: impl FnOnce(&mut Self, Block, Block),
    ) -> Value {
        if self.is_cold || self.e.body.heat != Heat::Hot {
            return self.call_runtime(symbol, Kind::Void, &[object]);
        }
        let ((done, _), (slow, _)) = (self.e.join(None), self.e.join(None));
        quickly(self, done, slow);
        self.e.arrive(done, &[]);
        self.e.resume(slow);
        self.call_runtime(symbol, Kind::Void, &[object]);
        self.e.arrive(done, &[]);
        Value::NONE
    }

    pub(super) fn lock(&mut self, object: Value) -> Value {
        self.with_runtime(symbol::MONITOR_ENTER, object, |this, done, slow| {
            let (word, zero) = (this.access(lock_word(Order::Plain), &[object]), this.e.int(0));
            this.e.skip_with_odds(Condition::Ne, [word, zero], slow, TAKEN_ODDS);
            let own = this.thread_field(offset_of!(ThreadHeader<u8>, thin_lock));
            let has_company = this.thread_field(offset_of!(ThreadHeader<u8>, has_company));
            let (alone, _) = this.e.join(None);
            this.e.skip_if(Condition::Eq, [has_company, zero], alone, &[]);
            let exchange = Low::CompareExchange(lock_word(Order::Volatile));
            let word = this.low(exchange, Kind::Int, &[object, zero, own]);
            this.e.skip_with_odds(Condition::Ne, [word, zero], slow, TAKEN_ODDS);
            this.e.arrive(done, &[]);
            this.e.resume(alone);
            this.access(lock_word(Order::Plain), &[object, own]);
        })
    }

    pub(super) fn unlock(&mut self, object: Value) -> Value {
        self.with_runtime(symbol::MONITOR_EXIT, object, |this, _, slow| {
            let word = this.access(lock_word(Order::Plain), &[object]);
            let (own, zero) = (this.thread_field(offset_of!(ThreadHeader<u8>, thin_lock)), this.e.int(0));
            this.e.skip_with_odds(Condition::Ne, [word, own], slow, TAKEN_ODDS);
            this.access(lock_word(Order::Release), &[object, zero]);
        })
    }
}
