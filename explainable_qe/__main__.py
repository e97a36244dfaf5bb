import sys

from explainable_qe.cli import main

sys.exit(main())
