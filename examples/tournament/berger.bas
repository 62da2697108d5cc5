# The prototype of berger.asm: d goes on round a circle of c players, and e goes back.

10 INPUT "Players? ";n
20 LET c=2*INT ((n+1)/2)-1: LET d=1
30 FOR r=1 TO c
40 IF r/2<>INT (r/2) THEN PRINT d;"-";c+1;: GO TO 60
50 PRINT c+1;"-";d;
60 LET e=d
70 LET d=d+1: IF d>c THEN LET d=1
80 IF d=e THEN GO TO 120
90 LET e=e-1: IF e=0 THEN LET e=c
100 PRINT " ";d;"-";e;
110 GO TO 70
120 PRINT
130 NEXT r
