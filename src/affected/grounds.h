/* What the probability of a release without the fix is made from. Each is from 0 to 1. */
#ifndef BUGBORN_AFFECTED_GROUNDS_H
#define BUGBORN_AFFECTED_GROUNDS_H

struct grounds {
	double candidates;  /* The probability of the candidates that the release has. */
	double unlisted;    /* The probability that the bug's commit is no candidate at all. */
	double forerunners; /* The share of the traced lines that the release has in some form. */
	double code;	    /* 1 if it has the faulty code at some place of the fix; else 0. */
};

#endif
