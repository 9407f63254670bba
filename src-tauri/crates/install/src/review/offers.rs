//! The user's ticks for what a review offers.

use plugyard_api::{AcceptOffers, Error, ErrorCode, Result, Review};
use plugyard_state::request::Request;

use super::{KeptReview, Reviews};
use crate::earlier_state;

impl Reviews {
    /// Nothing is resolved again, so the versions stay the ones that were shown.
    pub async fn accept(&self, request: &Request, asked: AcceptOffers) -> Result<Review> {
        let mut kept = KeptReview::load(&self.paths.home, &asked.digest)?;
        kept.check_names(std::slice::from_ref(&asked.name))?;
        for plugin in kept.plugins.iter_mut().filter(|plugin| plugin.plan.name == asked.name) {
            let offers = &mut plugin.origin.offers;
            if let Some(unknown) = asked.offers.iter().find(|id| offers.iter().all(|offer| offer.id != **id))
            {
                let message = format!("The review of `{}` does not offer {unknown}.", asked.name);
                return Err(Error::new(ErrorCode::Usage, message, "Choose from what the review lists."));
            }
            earlier_state::accept(&mut plugin.plan, offers, |offer| asked.offers.contains(&offer.id));
        }
        kept.save(&self.paths.home)?;
        self.preview(request, &kept.digest(), asked.values).await
    }
}
