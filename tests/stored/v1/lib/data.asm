small:  db 0
middle: dw 0
large:  ds 4
text:   ds 2
