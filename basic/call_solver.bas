# Calls a Z80 solver through its parameter block: see asm/solvers/parameter-block.md.

10 CLEAR 32767: LET s=32768: LOAD "" CODE : CLS
20 DEF FN n(p)=PEEK p+256*(PEEK (p+1)+256*(PEEK (p+2)+256*PEEK (p+3)))
30 POKE s+4,6: FOR i=1 TO 6: INPUT "Tile ";(i);"? ";t: POKE s+4+i,t AND t>0 AND t<256: PRINT t;" ";: NEXT i
40 INPUT "Target? ";t: PRINT "> ";t: LET t=t AND t>0 AND t<65536: POKE s+11,t-256*INT (t/256): POKE s+12,INT (t/256)
50 POKE s+13,205: POKE s+14,8: REM 2253 frames are 45 s
60 LET status=USR s: IF status>1 THEN PRINT "No answer" AND status=2;"Out of range" AND status=3'': GO TO 30
70 FOR i=1 TO PEEK (s+16): LET p=s+8+13*i
80 PRINT FN n(p);" ";CHR$ PEEK (p+4);" ";FN n(p+5);" = ";FN n(p+9): NEXT i
90 PRINT "Reached ";FN n(s+17);" (out of time)" AND status''
100 GO TO 30
