"""The rules in a few words, for the help in the screens and in plain mode."""

DUEL_RULES = (
    "Two chickens take turns on a 10 x 10 yard. A turn is one of: move the way you face, turn to"
    " face another way, fire, or use your breed's special.",
    "A plain chicken moves two squares and stops at the edge or before its rival. Its shot is"
    " lobbed over the next square and lands two ahead. Bring your rival to 0 hit points to win.",
    "Strides of two from opposite corners never meet. Run into an edge to shorten a move, and you"
    " change lanes.",
    "After 30 rounds without a hit, the larger share of hit points wins. If there is a clock,"
    " running out of time loses.",
    "Under egg rules, every square that a chicken leaves or crosses gets an egg. Eggs stop moves,"
    " shots fly over them, and a shot also hits the next square. A turn with no step and no hit is"
    " idle: one is free, and each further one in a row costs 1 hit point. There is no round limit.",
)

ISLAND_RULES = (
    "Farm animals walk across an island with two cats, towards the bridge on its right. Each has"
    " a start and a string of moves, one square a letter: U, D, L or R.",
    "All step together. An animal that steps on a cat is eaten, one that steps off the island"
    " drowns, and one that reaches the bridge escapes. One whose moves run out starves.",
    "Squares are row,column, counted from 0 at the top left.",
)

PARTY_RULES = (
    "Each round one player keeps the cats, and secretly hides both: not on an animal, on the"
    " bridge or next to it. The others secretly give their animals a route to the bridge.",
    "Then all walk together. An escape scores for the animal, and each meal for the keeper. The"
    " most points win; of two with as many, the one whose escapes were shorter.",
    "If the timer runs out on you, a stand-in plays and you score nothing. Next round, the others"
    " wait for you for only a third of the timer.",
)
