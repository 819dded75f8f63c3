"""Works out higher events from plainer ones: stays, places, contexts and time use."""
