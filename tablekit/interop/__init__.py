"""Games from elsewhere: .efg files and OpenSpiel."""
