//! The invites of a match, and the links that open them in a browser.

use std::net::{IpAddr, SocketAddr};

use anyhow::{Context, Result};
use frog_engine::hosted::Ticket;
use frog_engine::wire::{Address, Invite};

use crate::Page;
use crate::page::PageUrl;
use crate::store::HostLabel;

/// What a host offers to browsers.
#[derive(Default)]
pub(crate) struct Browsers {
    /// `None` if the game has no page.
    pub(crate) page: Option<Page>,
    /// Where the links lead, if not to the host's own copy.
    pub(crate) page_url: Option<PageUrl>,
    /// Whether to draw each link as a QR code.
    pub(crate) qr: bool,
}

impl Browsers {
    /// Each seat's link, or none if there is no page to lead to.
    pub(super) fn links(&self, url: &Option<Address>, label: &HostLabel) -> Result<Vec<String>> {
        let mut listen = label.listen;
        // A phone seldom resolves a machine's name.
        if let Some(ip) = home_address().filter(|_| listen.ip().is_unspecified()) {
            listen.set_ip(ip);
        }
        let address = address(url, listen)?;
        let own = self.page.filter(|page| !page.is_empty()).map(|_| PageUrl::at(&address));
        let Some(page) = self.page_url.clone().or(own) else { return Ok(Vec::new()) };
        Ok(invites(address, label).iter().map(|invite| page.link(invite)).collect())
    }
}

/// This machine's address in a home network. Containers' bridges mostly use 172.16/12, so those come last.
fn home_address() -> Option<IpAddr> {
    let private = |interface: if_addrs::Interface| match interface.ip() {
        IpAddr::V4(ip) if ip.is_private() && interface.is_oper_up() => Some(ip),
        _ => None,
    };
    let addresses = if_addrs::get_if_addrs().ok()?.into_iter().filter_map(private);
    let rank = |first| [192, 10, 172].iter().position(|&known| known == first);
    addresses.min_by_key(|ip| rank(ip.octets()[0])).map(IpAddr::V4)
}

/// The address that the invites carry.
pub(super) fn address(url: &Option<Address>, listen: SocketAddr) -> Result<Address> {
    Ok(match url {
        Some(url) => url.clone(),
        None if listen.ip().is_unspecified() => {
            let address =
                format!("ws://{}:{}", gethostname::gethostname().display(), listen.port());
            address.parse().ok().context("this machine's name makes no address; give --url")?
        }
        None => format!("ws://{listen}").parse()?,
    })
}

pub(super) fn invites(address: Address, label: &HostLabel) -> Vec<Invite> {
    let HostLabel { secret, bots, rematches, .. } = label;
    let invite = |seat: u8| {
        let password = *secret.derive(&[seat]).first_chunk().expect("a password is shorter");
        let ticket = (0..*rematches).fold(Ticket { seat, password }, |ticket, _| ticket.rematch());
        Invite { address: address.clone(), host: secret.public_key(), ticket }
    };
    (0..bots.len() as u8).map(invite).collect()
}
