//! Tells the front ends what has changed.

use plugyard_api::Event;
use tokio::sync::broadcast;

#[derive(Clone)]
pub struct Events(broadcast::Sender<Event>);

impl Default for Events {
    fn default() -> Self {
        Self(broadcast::Sender::new(256))
    }
}

impl Events {
    pub fn announce(&self, event: Event) {
        // Having no listener is fine.
        let _ = self.0.send(event);
    }

    pub fn subscribe(&self) -> broadcast::Receiver<Event> {
        self.0.subscribe()
    }
}
