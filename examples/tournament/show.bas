# The tape's first part: it calls berger.asm, and prints the schedule. A player in brackets rests.

10 LET n=8
20 POKE 32768,n: LET s=USR 32769: LET last=2*INT ((n+1)/2)
30 CLS : PRINT "BERGER TABLE FOR ";n;" PLAYERS"
40 FOR r=1 TO last-1
50 PRINT ' INVERSE 1;r; INVERSE 0;
60 FOR m=0 TO last/2-1
70 LET a=PEEK s: LET b=PEEK (s+1): LET s=s+2
80 LET m$=STR$ a+"-"+STR$ b
90 IF a>n OR b>n THEN LET m$="("+STR$ (a+b-last)+")"
100 PRINT TAB 3+7*(m-4*INT (m/4));m$;
110 NEXT m
120 PRINT
130 NEXT r
140 PRINT '"For another table, GO TO 200"
150 STOP

200 INPUT "Players, 2 to 32? ";n
210 IF n<2 OR n>32 OR n<>INT n THEN GO TO 200
220 GO TO 20
