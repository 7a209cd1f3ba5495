# A serial line needs no library.
CARD := uart
CARD_FOUND := yes
