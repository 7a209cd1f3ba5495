# UIO and u-dma-buf are kernel drivers, so there is no library to find.
CARD := uio
CARD_FOUND := yes
