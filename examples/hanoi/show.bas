# The tape's first part: it draws the pegs, and show.asm moves the discs.

10 BORDER 0: PAPER 0: INK 7: CLS
20 PRINT AT 3,6;"THE TOWERS OF HANOI"
30 PLOT 4,47: DRAW 247,0
40 FOR p=0 TO 2
50 PLOT 47+80*p,48: DRAW 0,51: DRAW 1,0: DRAW 0,-51
60 PRINT AT 17,5+10*p;CHR$ (CODE "A"+p)
70 NEXT p
80 LET moves=USR 32768
90 PRINT AT 20,8;"Done in ";moves;" moves"
