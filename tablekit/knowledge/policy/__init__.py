"""Probabilities under a model of play, in which the other seats' moves are evidence of their cards.

Start with `posterior`. It runs the particle filter of `particles`, which weighs each world by the chance that the model
gives each move there. `move_odds` asks the model for those chances as cheaply as it can: with `hand_views` if it
reads only the mover's cards, and with `memories` if it reads the past too. `proposal` steers the filter towards what
the model favours. `model_of_play` weighs whole histories where they are few, and `shifts` finds the telling moves.
"""
