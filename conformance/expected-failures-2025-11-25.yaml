# Only what needs logging, sampling or roots, which 2026-07-28 deprecates and Patchbay does not offer.
# The suite also runs scenarios that it does not score. Those do not decide the result.
server:
  - logging-set-level # logging
  - tools-call-with-logging # logging
  - tools-call-sampling # sampling
