// A belt conveyor. A preset counts scans of 10 ms.
OTE(Run) := (XIC(Start) + XIC(Run)) * XIO(PullCord) ;
TON(Warned, 300, XIC(Run)) ;
OTE(Horn) := XIC(Run) * XIO(Warned) ;
OTE(Belt) := XIC(Run) * XIC(Warned) ;
