//! What a device keeps for its users, such as the kernels that were built for it.

use std::any::{Any, TypeId};

use parking_lot::Mutex;
use rustc_hash::FxHashMap;

/// Maps of any types.
#[derive(Default)]
pub struct Cache(Mutex<FxHashMap<TypeId, Box<dyn Any + Send>>>);

impl Cache {
    /// Calls `action` on the map from `K` to `V` that belongs to the type `Owner`.
    pub fn with_map<Owner: 'static, K: Send + 'static, V: Send + 'static, R>(
        &self,
        action: impl FnOnce(&mut FxHashMap<K, V>) -> R,
    ) -> R {
        let mut maps = self.0.lock();
        let new = || Box::new(FxHashMap::<K, V>::default()) as Box<dyn Any + Send>;
        let map = maps.entry(TypeId::of::<(Owner, K, V)>()).or_insert_with(new);
        action(map.downcast_mut().expect("the entry is found by its types"))
    }
}
