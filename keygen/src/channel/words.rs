//! Bytes as words that are easy to say and hard to mistake.

/// One word for each value of a byte.
const WORDS: &str = "\
    acorn almond anchor apple apron arrow asteroid attic autumn bacon badger bagel balloon \
    bamboo banana banjo barrel basket beaver bicycle biscuit blanket blossom bonfire bottle \
    bridge broom bubble bucket buffalo butter cabin cactus camel candle canoe canyon carpet \
    carrot castle cellar cherry chimney cinnamon circus cloud clover cobra coconut coffee comet \
    compass copper cotton cowboy crayon cricket crystal curtain daisy desert diamond dinosaur \
    dolphin donkey dragon drum eagle earth elbow elephant emerald engine falcon feather fiddle \
    finger flamingo flute forest fossil fountain fox galaxy garden garlic ginger giraffe glacier \
    glove goblin gorilla granite grape guitar hammer harvest hazel hedgehog helmet heron hippo \
    honey horizon husky igloo insect island ivory jacket jaguar jelly jigsaw jungle kangaroo \
    kayak kettle kingdom kitchen kiwi koala ladder lagoon lantern lemon leopard lettuce library \
    lily lion lizard lobster magnet mammoth mango maple marble meadow melon mermaid mirror \
    monkey moon mosquito muffin mushroom mustard napkin needle nickel noodle nutmeg oasis ocean \
    octopus olive onion orange orchid ostrich otter owl oyster paddle panda paper parrot peach \
    peanut pebble pelican pencil penguin pepper piano picnic pigeon pillow pirate pizza planet \
    plum pony potato pretzel pumpkin puzzle pyramid queen quilt rabbit radio rainbow raisin \
    raven ribbon river robot rocket ruby sailor salmon sandwich scarf scorpion shadow sheriff \
    shovel silver skeleton snail spider spinach sponge squirrel statue sugar summer swan table \
    teapot temple thunder tiger toast tomato tornado tractor triangle trumpet tulip tunnel \
    turtle umbrella unicorn valley vanilla velvet village violin volcano waffle wagon walnut \
    walrus whisker window winter wizard wolf yacht yellow yogurt zebra zigzag zipper";

/// One word for each of `bytes`.
pub fn spell(bytes: &[u8]) -> String {
    let words: Vec<_> = WORDS.split(' ').collect();
    bytes.iter().map(|&byte| words[usize::from(byte)]).collect::<Vec<_>>().join(" ")
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    #[test]
    fn every_byte_has_a_word_of_its_own() {
        let words: HashSet<_> = (0..=u8::MAX).map(|byte| super::spell(&[byte])).collect();
        assert_eq!(words.len(), 256);
    }
}
