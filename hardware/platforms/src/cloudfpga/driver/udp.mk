# cloudFPGA needs only sockets.
CARD := udp
CARD_FOUND := yes
