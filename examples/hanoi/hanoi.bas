# The prototype of methods/recursive.asm: n discs go from peg f to peg t.
# BASIC has no local variables, so each change is undone after the call.

10 INPUT "Discs? ";n
20 LET f=1: LET t=3: GO SUB 100
30 STOP

# tower
100 IF n=0 THEN RETURN
110 LET n=n-1: LET t=6-f-t: GO SUB 100: LET t=6-f-t: LET n=n+1
120 GO SUB 200
130 LET n=n-1: LET f=6-f-t: GO SUB 100: LET f=6-f-t: LET n=n+1
140 RETURN

# move
200 PRINT n;"ABC"(f);"ABC"(t);" ";
210 RETURN
