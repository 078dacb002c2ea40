//! What a person reads.

use super::card::{Card, SUITS};
use super::ledger::{Ledger, taker};
use super::rules::{TRIES, View};

/// The seats' names.
pub const SEATS: [&str; 4] = ["North", "East", "South", "West"];

/// A person's first screen.
pub const HELP: &str = "\
Hearts, one deal with no passing: take as few points as you can. The highest card of the suit that
was led takes the trick, and leads the next. Each heart costs 1 point and the queen of spades 13,
but whoever takes all 26 gives them to each of the others instead.
The two of clubs opens. Follow suit if you can. Unless you have nothing else, play no points on the
first trick, and lead no heart before one has been played.
Type a card as its rank and suit, such as 2C, 10D, QS or AH. If you are late, a legal card is
played for you.";

fn list(items: impl IntoIterator<Item = String>, between: &str) -> String {
    Vec::from_iter(items).join(between)
}

fn choices(hand: &[Card], ledger: &Ledger) -> String {
    format!("You may play: {}", list(ledger.legal(hand).iter().map(Card::to_string), " "))
}

/// Why the rules will refuse a card.
pub fn objection(card: Card, hand: &[Card], ledger: &Ledger) -> Option<String> {
    let why = match ledger.trick() {
        _ if ledger.legal(hand).contains(&card) => return None,
        _ if !hand.contains(&card) => format!("You do not hold {card}."),
        [] if ledger.played.is_empty() => "The two of clubs opens.".into(),
        [] => "No heart has been played yet, so you cannot lead one.".into(),
        [(_, led), ..] if hand.iter().any(|own| own.suit() == led.suit()) => {
            format!("You must follow suit with {}.", SUITS[led.suit()])
        }
        _ => "No points may be played on the first trick.".into(),
    };
    Some(format!("{why} {}", choices(hand, ledger)))
}

/// The news of a turn, and the hand if the view has it.
pub fn describe(view: &View, ledger: &Ledger) -> String {
    let name = |seat: usize| if seat == view.seat { "You" } else { SEATS[seat] };
    let mut lines = Vec::new();
    for (at, &(seat, card)) in ledger.played.iter().enumerate() {
        if at + ledger.fresh < ledger.played.len() {
            continue;
        }
        lines.push(format!(
            "{} {} {card}.",
            name(seat),
            if at % 4 == 0 { "led" } else { "played" }
        ));
        if at % 4 == 3 {
            let trick = &ledger.played[at - 3..=at];
            let points: u32 = trick.iter().map(|(_, card)| card.points()).sum();
            let cost = if points > 0 { format!(" (+{points})") } else { String::new() };
            lines.push(format!("{} took trick {} of 13{cost}.", name(taker(trick)), at / 4 + 1));
        }
    }
    if ledger.refused > 0 {
        let (who, left) = (name(ledger.next), TRIES - ledger.refused);
        lines
            .push(format!("{who} tried an illegal card, and must try again (tries left: {left})."));
    }
    if ledger.is_over() && ledger.points().contains(&26) {
        let moon = ledger.points().iter().position(|&points| points == 0);
        lines.extend(moon.map(|seat| format!("{} shot the moon!", name(seat))));
    }
    if !view.hand.is_empty() {
        lines.push(format!("\nYour hand, as {}:", SEATS[view.seat]));
        for suit in view.hand.chunk_by(|a, b| a.suit() == b.suit()) {
            let ranks = list(suit.iter().map(|card| card.rank().into()), " ");
            lines.push(format!("  {:9}{ranks}", SUITS[suit[0].suit()]));
        }
    }
    if !view.hand.is_empty() && ledger.next == view.seat {
        let points = ledger.points().into_iter().enumerate();
        let points = points.map(|(seat, points)| format!("{} {points}", name(seat)));
        lines.push(format!("Points: {}", list(points, ", ")));
        let trick = ledger.trick().iter().map(|&(seat, card)| format!("{} {card}", name(seat)));
        lines.push(match list(trick, ", ") {
            trick if trick.is_empty() => "You lead.".into(),
            trick => format!("On the table: {trick}"),
        });
        lines.push(choices(&view.hand, ledger));
    }
    lines.join("\n")
}
