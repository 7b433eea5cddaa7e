from neural_kwic.change.compare import compare_text
from neural_kwic.change.words import describe_word


def test_a_landmark_has_the_colour_of_a_period_whose_neighbour_it_is(text, options, prepared):
    comparison = compare_text(text, options, prepared[1])
    for word in comparison.ranking["word"][:40]:
        change = describe_word(comparison, word)
        for mark in change.landmarks:
            assert mark.word in [each.word for each in change.periods[mark.period].neighbours]
