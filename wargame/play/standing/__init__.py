"""Standing orders: how every unit fights when nobody has told it what to do.

They know no game. Each order's `hint` says whether it is a routine, an attack, a preparation for
one or a march, and the rules themselves say whether it is allowed and what it would do.
"""
