# Reads y on standard input. Writes the 95% range of each day from the given one on, one day ahead.
suppressMessages(library(forecast))
y <- scan(file("stdin"), quiet = TRUE)
first <- as.integer(commandArgs(TRUE)[1])
for (now in first:(length(y) - 1)) {
  past <- ts(y[1:now], frequency = 7)
  if ((now - first) %% 28 == 0) model <- ets(past)
  found <- forecast(ets(past, model = model, use.initial.values = TRUE), h = 1, level = 95)
  cat(found$lower, found$upper, "\n")
}
