//! A leaver splits its share among those who stay (`docs/protocol/openings.md`, "Handover").

use crate::mail::{self, Inbox, Outbox};
use crate::{Error, SeatSet, Seed, Share};

/// Step H1, run by each leaver: sends each heir a part. Any parts but one are uniform.
pub fn bequeath(share: &Share, members: SeatSet, heirs: SeatSet, seed: &Seed, out: &mut Outbox) {
    let parts = share.split(heirs.len(), &mut seed.stream("handover", out.round()));
    let ranks = heirs.iter().filter_map(|heir| members.rank(heir));
    ranks.zip(&parts).for_each(|(rank, part)| out.tell(rank, &part.0));
}

/// Step H2, run by each heir: adds the leavers' parts to its share.
pub fn inherit(
    share: &mut Share,
    members: SeatSet,
    leavers: SeatSet,
    privates: &Inbox,
) -> Result<(), Error> {
    let owes = |rank| members.iter().nth(rank).is_some_and(|seat| leavers.contains(seat));
    let parts = privates.all(|rank| usize::from(owes(rank)) * share.len() * size_of::<u32>())?;
    parts.into_iter().for_each(|part| share.add(&Share(mail::words(part).collect())));
    Ok(())
}
