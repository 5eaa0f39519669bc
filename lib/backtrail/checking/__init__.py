"""Run a function on cases, judge the result, name the mistake."""
