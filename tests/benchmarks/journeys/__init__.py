"""Where does "Do this first" lead, when it is followed until it stops?"""
