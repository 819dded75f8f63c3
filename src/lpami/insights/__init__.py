"""Works out answers from a timeline: routines, differences, searches, stories, suggestions, days and advice."""
