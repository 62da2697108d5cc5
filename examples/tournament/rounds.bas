# The prototype of rounds.asm. BASIC has no local variables, so t() keeps each player's seat.

10 LET lower=1: LET order=1: LET gap=1
20 INPUT "Players, an even number? ";n
30 DIM s(n+2): DIM t(n): LET p=0: LET calls=0: LET rounds=0
40 GO SUB 100
50 PRINT calls;" calls, ";rounds;" rounds"
60 STOP

# seat_next
100 LET calls=calls+1: IF p=n THEN GO TO 300
110 LET p=p+1: LET i=1
120 IF s(i) THEN GO TO 190
130 IF i/2=INT (i/2) THEN GO TO 160
140 IF (lower AND s(i+1)) OR (order AND s(i+2)) THEN GO TO 190
150 GO TO 170
160 IF gap AND NOT s(i-1) THEN GO TO 190
170 LET s(i)=p: LET t(p)=i: GO SUB 100
180 LET i=t(p): LET s(i)=0
190 LET i=i+1: IF i<=n THEN GO TO 120
200 LET p=p-1: RETURN

# found
300 LET rounds=rounds+1
310 FOR m=1 TO n STEP 2: PRINT s(m);"-";s(m+1);" ";: NEXT m: PRINT
320 RETURN
