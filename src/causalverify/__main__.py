from causalverify.verify.cli import main

main(prog_name="causalverify")
