//! `--grant`, and the same question on a terminal: accepts what a review offers and leaves unticked.

use std::path::Path;

use plugyard_api::methods::AcceptReviewOffers;
use plugyard_api::{AcceptOffers, Offer, PluginReview, Result, Review};
use plugyard_manifest::Values;

use super::Context;
use crate::terminal::usage;

/// Each of `grants` is `PLUGIN:OFFER`, or an offer that only one plugin has.
pub async fn grant(context: &Context, review: Review, grants: &[String], values: &Values) -> Result<Review> {
    for typed in grants {
        let has_it = |plugin: &&PluginReview| plugin.offers.iter().any(|offer| names(typed, plugin, offer));
        let message = match review.plugins.iter().filter(has_it).count() {
            1 => continue,
            0 => format!("The review does not offer {typed}."),
            _ => format!("The review offers {typed} to several plugins."),
        };
        let all: Vec<_> =
            offered(&review).map(|(plugin, offer)| format!("{}:{}", plugin.plan.name, offer.id)).collect();
        let hint = if all.is_empty() {
            "Leave out `--grant`. After the install, `plugyard allow` grants any other permission.".to_owned()
        } else {
            format!("Give one of {}.", all.join(", "))
        };
        return Err(usage(message, hint));
    }
    let is_granted = |plugin: &_, offer: &_| Ok(grants.iter().any(|typed| names(typed, plugin, offer)));
    accept(context, review, values, is_granted).await
}

pub async fn ask(context: &Context, review: Review, values: &Values) -> Result<Review> {
    accept(context, review, values, |plugin, offer| {
        context.terminal.agrees(&format!("`{}` may need this: {offer}. Grant it?", plugin.plan.name))
    })
    .await
}

async fn accept(
    context: &Context,
    review: Review,
    values: &Values,
    is_wanted: impl Fn(&PluginReview, &Offer) -> Result<bool>,
) -> Result<Review> {
    let mut latest = review.clone();
    for plugin in &review.plugins {
        let mut offers = Vec::new();
        for offer in &plugin.offers {
            if offer.accepted || is_wanted(plugin, offer)? {
                offers.push(offer.id.clone());
            }
        }
        if offers.len() > plugin.offers.iter().filter(|offer| offer.accepted).count() {
            let (name, values) = (plugin.plan.name.clone(), values.clone());
            let asked = AcceptOffers { digest: latest.digest, name, offers, values };
            latest = context.call::<AcceptReviewOffers>(&asked).await?;
        }
    }
    Ok(latest)
}

fn offered(review: &Review) -> impl Iterator<Item = (&PluginReview, &Offer)> {
    review.plugins.iter().flat_map(|plugin| plugin.offers.iter().map(move |offer| (plugin, offer)))
}

/// Whether `typed` names this offer, also where a shell has expanded its `~`.
fn names(typed: &str, plugin: &PluginReview, offer: &Offer) -> bool {
    let typed = typed.strip_prefix(&format!("{}:", plugin.plan.name)).unwrap_or(typed);
    let written_out =
        offer.id.strip_prefix("~/").zip(std::env::home_dir()).map(|(rest, home)| home.join(rest));
    typed == offer.id || written_out.is_some_and(|path| path == Path::new(typed))
}
