title: A line and LOESS against a known curve
analyses:
  age:
    title: Earnings by age
    kind: simulation
    truth: 1e-10 * x * exp(1.4 * x - 0.015 * x * x) / 10
    range: [15, 70]
    noise: {law: uniform, mean: 50000, sd: 28867.5} # Uniform from 0 to 100,000.
    fits: {the line: linear, LOESS: {span: 0.5}}
    studies: [mean_fit, bias_variance, band, standard_error, convergence]
  bands:
    kind: simulation
    title: A wave with skewed, fanning noise
    truth: sin(12 * x)
    noise: {law: skewed, sd: 0.2 + 0.3 * x}
    samples: 100
    fits: {the default: loess, span 0.75: {span: 0.75}}
    studies: [coverage]
