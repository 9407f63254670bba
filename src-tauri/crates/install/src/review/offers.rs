//! The user's ticks for what a review offers.

use plugyard_api::{AcceptOffers, Result, Review, failure};
use plugyard_state::Request;

use super::{Reviews, SavedReview};
use crate::earlier_state;

impl Reviews {
    /// Nothing is resolved again, so the versions stay the ones that were shown.
    pub async fn accept(&self, request: &Request, asked: AcceptOffers) -> Result<Review> {
        let mut saved = SavedReview::load(&self.paths.home, &asked.digest)?;
        saved.check_names(std::slice::from_ref(&asked.name))?;
        for plugin in saved.plugins.iter_mut().filter(|plugin| plugin.plan.name == asked.name) {
            let (name, offers) = (&asked.name, &mut plugin.origin.offers);
            if let Some(offer) = asked.offers.iter().find(|id| offers.iter().all(|offer| offer.id != **id)) {
                return Err(failure!(
                    Usage,
                    review_not_offered(plugin = name, offer),
                    next_review_choose_offer
                ));
            }
            earlier_state::accept(&mut plugin.plan, offers, |offer| asked.offers.contains(&offer.id));
        }
        saved.save(&self.paths.home)?;
        self.preview(request, &saved.digest(), asked.values).await
    }
}
