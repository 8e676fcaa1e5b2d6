"""What a seat knows and believes, worked out from its view alone.

Start with `beliefs`, which has every question that a user can ask. `information_set` holds the histories that a view
allows, `splits` cuts them into parts, and `nested` decides who knows that who knows. The work is done in three
folders: `sampling` gives probabilities, `policy` gives them under a model of play, and `proof` gives certainty.
"""
